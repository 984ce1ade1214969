"""N-gram and LCS counts: the compiled kernel and its plain Python twin."""
