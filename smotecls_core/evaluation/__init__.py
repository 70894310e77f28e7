"""Did it help? Cross-validation with everything fitted inside the training folds."""
