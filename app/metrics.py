"""One process's Prometheus metrics. Every label comes from a fixed set, never from a request."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)
        self.requests = self._counter("requests", "Replies sent", "method", "route", "status")
        self.request_seconds = self._timer("request_seconds", "Time to reply", "method", "route")
        self.model_wait = self._timer("model_wait_seconds", "Time in the model queue", "priority")
        self.model_seconds = self._timer("model_seconds", "Time to run one batch", "priority")
        self.model_calls = self._counter("model_calls", "Calls that ran", "priority")
        self.model_refusals = self._counter("model_refusals", "Calls turned away", "priority")
        self.model_queue = self._gauge("model_queue", "Calls that are waiting")
        self.database_up = self._gauge("database_up", "Whether the database answered this scrape")
        self.jobs = self._gauge("jobs", "Jobs in the database", "kind", "status")
        self.oldest_job = self._gauge("oldest_queued_job_seconds", "Grows when no worker runs")

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(name, meaning, labels, "plainer", registry=self.registry)

    def _gauge(self, name: str, meaning: str, *labels: str) -> Gauge:
        return Gauge(name, meaning, labels, "plainer", registry=self.registry)

    def _timer(self, name: str, meaning: str, *labels: str) -> Histogram:
        return Histogram(name, meaning, labels, "plainer", registry=self.registry, buckets=_SECONDS)
