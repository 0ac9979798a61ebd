// The crossbar mux of one output: selects the flit of the granted input.
//
// The top HEADER bits are timing-critical, and use an AND-OR tree. The body uses chains of one
// 4-input LUT per bit and pair of inputs. A chain starts as the select bit "the granted input is
// odd". The granted pair uses that to pick its data; every other pair passes the chain on
// unchanged.
<% include "router/mux_ports.v" %>

  localparam BODY = WIDTH - HEADER;
  localparam CHAIN = 8;  // inputs per chain; a longer one would be the critical path
  localparam PAIRS = (N + 1) / 2;
  localparam CHAINS = (N + CHAIN - 1) / CHAIN;

  // The grant, in the form that the chains need. Decoding it after its register would be slower,
  // and would let synthesis undo the chains.
  reg [PAIRS-1:0] pair_d, pair_q;
  reg [CHAINS-1:0] odd_d, odd_q;

  always @* begin : encode
    integer k;
    pair_d = {PAIRS{1'b0}};
    odd_d = {CHAINS{1'b0}};
    for (k = 0; k < N; k = k + 1) pair_d[k/2] = pair_d[k/2] | winner_i[k];
    for (k = 1; k < N; k = k + 2) odd_d[k/CHAIN] = odd_d[k/CHAIN] | winner_i[k];
  end

<% if style.has_plain_flops %>  wire clear = <{ style.in_reset }>;

  always @(posedge clk_i) begin
    {pair_q, odd_q} <= ({pair_d, odd_d} & {(PAIRS + CHAINS){free_i & ~clear}})
        | ({pair_q, odd_q} & {(PAIRS + CHAINS){~free_i & ~clear}});
  end
<%- else %>  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) {pair_q, odd_q} <= {(PAIRS + CHAINS){1'b0}};
    else if (free_i) {pair_q, odd_q} <= {pair_d, odd_d};
  end
<%- endif %>

  always @* begin : select
    integer k;
    reg [HEADER-1:0] header;
    reg [BODY-1:0] even, odd, chain, body;
    header = {HEADER{1'b0}};
    body = {BODY{1'b0}};
    chain = {BODY{1'b0}};
    for (k = 0; k < N; k = k + 1)
      header = header | (flit_i[k*WIDTH+BODY +: HEADER] & {HEADER{grant_i[k]}});
    for (k = 0; k < N; k = k + 2) begin
      even = flit_i[k*WIDTH +: BODY];
      odd = flit_i[(k + 1 < N ? k + 1 : k)*WIDTH +: BODY];
      if (k % CHAIN == 0) chain = {BODY{odd_q[k/CHAIN]}};
      // With N = 3 the first pair needs no bypass: input 2, when granted, overrides the chain.
      if (pair_q[k/2] || (k == 0 && N == 3))
        chain = k + 1 < N ? (chain & odd) | (~chain & even) : even;
      if (k % CHAIN == CHAIN - 2 || k + 2 >= N) body = body | chain;
    end
    flit_o = {header, body};
  end

endmodule
