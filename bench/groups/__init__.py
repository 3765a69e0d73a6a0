"""The benchmarks. Each module is one group, whose `tables` function lists what it can measure."""
