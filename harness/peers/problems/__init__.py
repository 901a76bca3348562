"""Problems whose answers are known without any of the programs that solve them."""
