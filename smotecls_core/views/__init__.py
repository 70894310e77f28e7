"""What a front end shows about a result, computed apart from any drawing."""
