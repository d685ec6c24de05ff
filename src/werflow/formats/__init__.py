"""From one file to entries: who said what and when. `catalogue` tells the formats apart."""
