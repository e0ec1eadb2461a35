"""What the workbench and the league's pages share: the editor, and the libraries that are fetched for browsers."""
