"""The segmenter's output: a row of marks for each thing that it finds, beside a row of features."""

GLIMPSE = 0.0  # half a second of walking, which needs no cycle
CYCLE = 1.0
STRIDE = 2.0  # measured like a cycle, but partly beyond the pass and made up from a period away
HOP = 3.0  # the pass so far has been looked at
END = 4.0

# Columns. WHEN is the time of the row that caused the mark. On a HOP or an END, START is the
# pass's start and HEADING tells whether the body has moved.
KIND, WHEN, START, END_TIME, HEADING = range(5)
COLUMNS = 5
