"""Terminal tables, exports and the HTML page."""
