"""Local bots' processes: their start and end, their pipes, their prompts, their clocks and their logs."""
