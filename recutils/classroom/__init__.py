"""What the notebooks share besides the math: exercises, plots and live controls."""
