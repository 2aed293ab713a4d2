"""Benchmarks. Each figure is compared with another from the same run. See docs/performance.md."""
