mod layout_table;
mod odd_input;
