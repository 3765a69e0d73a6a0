"""The programs that fitd is compared with."""
