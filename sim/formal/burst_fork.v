// A write burst, split onto AW and W.
module proof #(`PARAMETERS) (
  input wire clk, any_valid, awready, wready, input wire [COMMAND:0] any_beat
);
  wire rst, valid, ready, last, awvalid, wvalid;
  wire [COMMAND-1:0] command, address;
  reg in_burst = 0, is_owed = 0;
  reg [COMMAND-1:0] owed = 0;
  reset start (clk, rst);
  sender #(COMMAND + 1) beats (clk, rst, any_valid, any_beat, valid, ready, {last, command});

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .ready_o(ready), .last_i(last), .command_i(command),
    .awvalid_o(awvalid), .awready_i(awready), .command_o(address),
    .wvalid_o(wvalid), .wready_i(wready)
  );

  wire begins = wvalid && !in_burst;
  always @(posedge clk) if (!rst) begin
    if (wvalid) in_burst <= !(wready && last);
    if (awvalid && awready) is_owed <= 0;
    if (begins) {is_owed, owed} <= {1'b1, command};
  end

  holds #("each burst has one address, its first beat's, which waits for no ready") addressed (
    clk, rst, awvalid == is_owed && (!awvalid || address == owed) && !(begins && is_owed)
  );
  holds #("each beat is passed on once, and waits only for an earlier burst's address") passes (
    clk, rst, ready == (wvalid && wready) && wvalid == (valid && (in_burst || !is_owed))
  );
  handshake data (clk, rst, wvalid, wready, last);
  happens #("a burst ends before its address is taken") early (clk, rst, awvalid && !in_burst);
endmodule
