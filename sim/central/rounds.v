// Reads the table of rounds: for each, the settings of a centrally set fabric and what they connect.
module flitwright_tb_rounds #(
  parameter OUTPUTS = 1,
  parameter SETTINGS = 1  // bits
);
  /* verilator tracing_off */
  localparam WORDS = (SETTINGS + 31) / 32;

  reg [32*WORDS-1:0] settings;
  integer source [0:OUTPUTS-1];  // each output's input under `settings`, or -1
  integer count, number;         // the rounds in the table, and those read so far
  integer span;                  // the cycles of a round in which packets may begin

  task prepare(input integer cycles);
    reg [8*96-1:0] traffic;
    begin
      number = 0;
      tables.open("rounds");
      tables.read_word(traffic);
      tables.read_number(count);
      if (count < 1) tables.complain;
      options.require(traffic[8*32-1:0] == options.traffic_name && options.replay_file == 0,
                      "the settings are for other traffic: use `flitwright simulate`");
      if (!verdict.failed) span = (cycles + count - 1) / count;
      read_next;
    end
  endtask

  task read_next;
    integer index;
    reg [31:0] word;
    begin
      for (index = WORDS - 1; index >= 0 && !verdict.failed; index = index - 1) begin
        if ($fscanf(tables.file, "%h", word) != 1) tables.complain;
        settings[32*index +: 32] = word;
      end
      for (index = 0; index < OUTPUTS && !verdict.failed; index = index + 1)
        tables.read_number(source[index]);
      number = number + 1;
    end
  endtask
endmodule
