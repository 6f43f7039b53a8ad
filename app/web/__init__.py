"""What routes are built from: field types, guards, uploads, downloads and templates."""
