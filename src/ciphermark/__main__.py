from ciphermark.cli import main

main(prog_name="ciphermark")
