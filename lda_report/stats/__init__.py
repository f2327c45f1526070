"""Arrays in, numbers out.

g groups of sizes n_j add to n; p variables are candidates and q are in the model. W and T are the
within-groups and total matrices of sums of squares and cross-products, and C = W / (n - g).
Weights are frequencies, so every n is a sum of weights.
"""
