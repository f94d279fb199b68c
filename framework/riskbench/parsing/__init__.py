"""From bytes and text to cells, numbers and dates, for data files and a spec's tables alike."""
