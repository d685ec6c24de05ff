"""Text as people type it, where speakers' labels, time stamps and headings stand among the spoken words.

They are taken out only where the text itself shows what they are. Where it does not, the user is asked.
"""
