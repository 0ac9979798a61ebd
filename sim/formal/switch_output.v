// An output of a switch without queues.
module proof #(`PARAMETERS) (
  input wire clk, taken, input wire [N-1:0] any_valid, any_pending, input wire [N*WIDTH-1:0] any_flit,
  input wire [31:0] any
);
  wire rst, offered, was_asked, was_quiet;
  wire [N-1:0] valid, ready, open, ends;
  wire [N*WIDTH-1:0] flits;
  wire [WIDTH-1:0] flit;
  reset start (clk, rst);

  wire [N-1:0] served = valid & ready;
  for (genvar k = 0; k < N; k = k + 1) begin
    wire [WIDTH-1:0] own;
    sender #(WIDTH) sends (clk, rst, any_valid[k], any_flit[k*WIDTH +: WIDTH], valid[k], ready[k], own);
    packets sent (clk, rst, served[k], own[WIDTH-1], 1'b0, , , open[k]);
    assign {flits[k*WIDTH +: WIDTH], ends[k]} = {own, served[k] && own[WIDTH-1]};
  end

  `BLOCK block (
    `CLOCKING, .request_i(valid), .pending_i(valid | any_pending), .ready_o(ready), .flit_i(flits), .valid_o(offered), .ready_i(taken),
    .flit_o(flit)
  );

  past #(2) earlier (clk, rst, {|(valid & ~ready), !offered && !open}, {was_asked, was_quiet});
  at_most_one #("packets never interleave", N) whole (clk, rst, served | open);
  selects #(N, WIDTH) right (clk, rst, served, flits, flit);
  handshake #(WIDTH) port (clk, rst, offered, taken, flit);
  holds #("it takes just what leaves, and an idle output serves a request in the next cycle")
    offers (clk, rst, |served == (offered && taken) && (offered || !(was_asked && was_quiet)));
  fair #(N) turns (clk, rst, any, valid & ~ready, ends, {N{1'b1}});
endmodule
