"""Quality figures and speed benchmarks. Serving never imports this package."""
