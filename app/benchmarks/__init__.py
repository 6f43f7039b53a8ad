"""Measurements that go through the service. Serving never imports this package."""
