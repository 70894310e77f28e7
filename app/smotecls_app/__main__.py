from smotecls_app.cli import main

main()
