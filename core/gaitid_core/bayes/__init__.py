"""The default method: likelihood ratios under a model of how people differ and how views add noise."""
