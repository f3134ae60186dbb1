"""From analysed results to documents: one table model, one number formatter and a thin writer for each format."""
