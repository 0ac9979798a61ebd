// An AXI4 subordinate's exclusive monitor. Like a real one it goes by IDs, and any write ends every
// reservation. It also knows which of the managers' threads asks, and so sees a false success.
module flitwright_tb_monitor #(
  parameter [8*40-1:0] NAME = "",
  parameter ID = 1
) ();
  localparam THREADS = 128;

  reg [THREADS-1:0] is_reserved = 0;
  reg [ID-1:0] ids [0:THREADS-1];

  task reserve(input [6:0] thread, input [ID-1:0] id);
    {is_reserved[thread], ids[thread], scoreboard.is_granted[thread]} = {1'b1, id, 1'b1};
  endtask

  task judge(input [6:0] thread, input [ID-1:0] id, output succeeds);
    integer k;
    begin
      succeeds = 1'b0;
      for (k = 0; is_reserved >> k != 0; k = k + 1) if (is_reserved[k] && ids[k] == id) succeeds = 1'b1;
      if (succeeds && !is_reserved[thread])
        scoreboard.fail(NAME, "exclusive", "a false success: two exclusive pairs share an ID", id);
      if (!succeeds && is_reserved[thread])
        scoreboard.fail(NAME, "exclusive", "an exclusive write lacks the ID of its read", id);
      scoreboard.is_granted[thread] = succeeds;
    end
  endtask
endmodule
