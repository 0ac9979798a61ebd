// The register that offers a command to a subordinate.
module proof #(`PARAMETERS) (
  input wire clk, ends, input wire [N-1:0] any_claim, ready, input wire [COMMAND-1:0] command
);
  wire rst;
  wire [N-1:0] valid, was_claimed, owed;
  wire [COMMAND-1:0] held, kept;
  reset start (clk, rst);

  given #("a claim lasts until its command is taken, and a free cycle follows it") rule (clk);
  wire [N-1:0] claimed = !was_claimed ? any_claim : ends && !owed ? {N{1'b0}} : was_claimed;

  `BLOCK block (
    `CLOCKING, .claimed_i(claimed), .command_i(command), .valid_o(valid), .ready_i(ready), .command_o(held)
  );

  past #(2 * N + COMMAND) earlier (
    clk, rst, {claimed, was_claimed ? {owed & ~ready, kept} : {claimed, command}}, {was_claimed, owed, kept}
  );
  holds #("each claimed channel offers the command until it is taken, once") once (clk, rst, valid == owed);
  holds #("the command stays for as long as its claim") stays (clk, rst, !was_claimed || held == kept);
  happens #("a command is taken") passes (clk, rst, valid[N-1] && ready[N-1] && |held);
endmodule
