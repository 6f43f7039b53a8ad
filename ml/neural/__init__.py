"""Download, conversion and serving of the pretrained base model."""
