"""Learning on a workspace: it gathers the evidence, proposes corrections, and says how past calls turned out."""
