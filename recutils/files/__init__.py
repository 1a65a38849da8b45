"""Files in and out: the three readers, the named data sets, and CSV export."""
