"""What can be concluded from the figures of any measure: units, intervals, comparisons and the verdict."""
