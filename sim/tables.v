// Reads the text files that describe this network. They lie beside the testbench's sources.
module flitwright_tb_tables #(
  parameter [8*200-1:0] PREFIX = ""
);
  /* verilator tracing_off */
  integer file;

  task open(input [8*16-1:0] name);
    reg [8*256-1:0] path, comment;
    reg [8*200-1:0] prefix;
    begin
      prefix = PREFIX;  // Icarus prints a padded parameter as an empty string
      $sformat(path, "%0s/%0s%0s.txt", options.folder, prefix, name);
      // Joined to "", the name counts as a string to slang.
      file = $fopen({"", path}, "r");
      if (file != 0) begin
        if ($fgets(comment, file) == 0) complain;
      end else if (!verdict.failed) begin
        verdict.fail("setup");
        $display("cannot read %0s: run from the output folder, or give +folder=PATH", path);
      end
    end
  endtask

  task close;
    if (file != 0) $fclose(file);
  endtask

  task read_number(output integer number);
    begin
      number = 0;
      if (file != 0) if ($fscanf(file, "%d", number) != 1) complain;
    end
  endtask

  // Gives 0 at the end of the file.
  task read_word(output [8*96-1:0] word);
    begin
      word = 0;
      if (file != 0) if ($fscanf(file, "%s", word) != 1) word = 0;
    end
  endtask

  task complain;
    options.require(1'b0, "a table is damaged: generate the design again");
  endtask
endmodule
