from corpustools.cli import main

main()
