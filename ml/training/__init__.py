"""One recipe per bundled model. Serving never imports this package."""
