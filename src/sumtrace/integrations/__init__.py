"""Entry points for other tools. Nothing else in sumtrace imports them."""
