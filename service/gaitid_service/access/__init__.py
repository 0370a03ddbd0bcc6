"""Who may do what: users, tokens, logins and roles."""
