# `workbook update`, between local repositories.

workbook_script_tests(update clones histories pulls refusals folders)
