"""OpenTelemetry, which Agent Framework has on until it is told otherwise."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from agent_framework.observability import disable_instrumentation, enable_instrumentation

from sluice.agents.hosts import host_of, is_local, require_allowed
from sluice.agents.setup import Setup
from sluice.extras import extra

if TYPE_CHECKING:
    from opentelemetry.sdk.trace import TracerProvider


@contextmanager
def traced(setup: Setup) -> Iterator[None]:
    """Spans hold names, timings and token counts, and never a prompt or a reply."""
    if not setup.trace:
        disable_instrumentation()
        yield
        return
    base = os.getenv("OTEL_EXPORTER_OTLP_ENDPOINT") or "http://localhost:4318"
    collector = os.getenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or f"{base.rstrip('/')}/v1/traces"
    require_allowed(collector, setup.allowed_hosts)
    provider = _provider(collector)
    enable_instrumentation(enable_sensitive_data=False, force=True)
    try:
        with provider.get_tracer("sluice").start_as_current_span("sluice run"):
            yield
    finally:
        provider.force_flush()


@cache
def _provider(collector: str) -> TracerProvider:
    """A process can set its provider only once."""
    with extra("otel"):
        from opentelemetry import trace
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor

    if is_local(collector):  # the exporter takes its proxy from the environment alone
        others = os.getenv("no_proxy") or os.getenv("NO_PROXY") or ""
        os.environ["no_proxy"] = f"{host_of(collector)},{others}"
    provider = TracerProvider(resource=Resource.create({"service.name": "sluice"}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter(collector, timeout=3)))
    trace.set_tracer_provider(provider)
    return provider
