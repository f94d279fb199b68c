"""From pedigree records to the rows that models and studies see."""
