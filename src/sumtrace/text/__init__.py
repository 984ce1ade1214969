"""Sentence marks, tokens, stems and the small languages of answers."""
