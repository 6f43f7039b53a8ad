"""Features, LambdaMART and NDCG."""
