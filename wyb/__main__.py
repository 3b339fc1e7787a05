from wyb._cli import main

main()
