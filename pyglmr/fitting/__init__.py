"""The engine behind `glm`: families, links, the IRLS loop and its safeguards."""
