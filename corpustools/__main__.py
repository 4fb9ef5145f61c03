from corpustools.cli.app import main

main()
