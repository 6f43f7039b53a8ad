"""LanguageTool's HTTP protocol, so that other editors can show our suggestions."""
