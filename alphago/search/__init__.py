"""APV-MCTS: budgets, clocks, and the loop that feeds the tree's leaves to an evaluator."""
