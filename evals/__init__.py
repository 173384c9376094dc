"""Everything that sees labels: pair sets, sweeps, statistics, calibration fitting, reports and benchmarks."""
