// The links of a shared AXI bus.
module proof #(`PARAMETERS) (
  input wire clk, input wire [M-1:0] any_valid, any_answer, taken, input wire [M*S-1:0] any_target,
  input wire [31:0] any
);
  wire rst;
  wire [M-1:0] valid, ready, winner, foretold, active, is_open, is_offered, could_go, asked, is_right;
  wire [M*S-1:0] target, link;
  wire [S-1:0] claimed, was_claimed;
  reg [S-1:0] linked, shared;
  reset start (clk, rst);

  given #("a transaction is answered after it is granted, and the answer stays until it is taken") rule (clk);
  wire [M-1:0] answered = is_offered | (any_answer & is_open);

  `BLOCK block (
    `CLOCKING, .valid_i(valid), .target_i(target), .winner_o(winner), .ready_o(ready), .active_o(active),
    .link_o(link), .claimed_o(claimed), .answered_i(answered), .taken_i(taken)
  );

  past #(4 * M + S) earlier (
    clk, rst, {(is_open | ready) & ~(answered & taken), answered & ~taken, winner, valid & ~ready, claimed},
    {is_open, is_offered, foretold, asked, was_claimed}
  );
  for (genvar m = 0; m < M; m = m + 1) begin
    wire [S-1:0] wish = any_target[m*S +: S], wanted = target[m*S +: S], kept;
    sender #(S) commands (clk, rst, any_valid[m], wish & -wish, valid[m], ready[m], target[m*S +: S]);
    wire [S-1:0] expected = ready[m] ? wanted : kept;
    past #(S) links (clk, rst, answered[m] ? {S{1'b0}} : expected, kept);
    assign is_right[m] = link[m*S +: S] == expected && !(ready[m] && |(wanted & was_claimed));
    assign could_go[m] = asked[m] && !active[m] && !(wanted & claimed);
  end
  always @* begin : overlap
    integer m;
    {linked, shared} = 0;
    for (m = 0; m < M; m = m + 1) {linked, shared} = {linked | link[m*S +: S], shared | (linked & link[m*S +: S])};
  end

  wire [15:0] waiter, rival;
  any_of #(M) waiters (clk, rst, any[15:0], waiter);
  any_of #(M) rivals (clk, rst, any[31:16], rival);

  at_most_one #("it grants one command at a time", M) one (clk, rst, ready);
  holds #("it grants only a manager that asks and has nothing in flight, and foretells it")
    asks (clk, rst, !(ready & (~valid | is_open)) && ready == foretold && active == (ready | is_open));
  holds #("a manager is linked to its target, which was free, from its grant until its answer")
    links (clk, rst, &is_right);
  holds #("no subordinate has two links") alone (clk, rst, !shared && claimed == linked);
  holds #("it is never idle while a manager could go") busy (clk, rst, !could_go || winner);
  bounded #("nobody starves: no rival wins twice against one command")
    turns (clk, rst, valid[waiter] && !ready[waiter], could_go[waiter] && winner[rival] && rival != waiter, 1'b1);
  happens #("the highest manager's transaction ends") ends (clk, rst, answered[M-1] && taken[M-1] && link[M*S-1]);
endmodule
