// What a subordinate holds. It checks each word's address, each byte that is written, and that
// a manager asked for the transfer.
module flitwright_tb_store #(
  parameter [8*40-1:0] NAME = "",
  parameter SIZE = 2,
  parameter [63:0] BASE = 0,
  parameter [63:0] LAST = 0,
  parameter BURSTS = 0,  // a beat of a burst may be empty
  parameter SELECTS = 0  // a read names its bytes
) ();
  task access(input [63:0] at, input is_write, input [(1 << SIZE)-1:0] lanes,
      input [(8 << SIZE)-1:0] written, output [(8 << SIZE)-1:0] read, output is_faulty);
    reg [63:0] here;
    reg [(1 << SIZE)-1:0] asked;
    integer k;
    begin
      if (at >> SIZE < BASE >> SIZE || at >> SIZE > LAST >> SIZE)
        scoreboard.fail(NAME, "misrouted", "an address outside its region", at);
      for (k = 0; k < 1 << SIZE; k = k + 1) begin
        here = (at >> SIZE << SIZE) + k;
        read[8*k +: 8] = lanes[k] && !is_write ? scoreboard.byte_at(here, 1'b0) : 8'd0;
        asked[k] = lanes[k] && (is_write || scoreboard.is_awaited(here));
        if (lanes[k] && is_write) begin
          if (written[8*k +: 8] !== scoreboard.byte_at(here, 1'b1))
            scoreboard.fail(NAME, "corrupt", "the wrong data was written", here);
          scoreboard.stored(here);
        end
      end
      if (!BURSTS && asked == 0) scoreboard.fail(NAME, "stray", "no byte of it was asked for", at);
      if (SELECTS && asked != lanes) scoreboard.fail(NAME, "stray", "SEL has a byte too many", at);
      is_faulty = |lanes && scoreboard.is_faulty(at);
      scoreboard.moved(1'b0);
    end
  endtask
endmodule
