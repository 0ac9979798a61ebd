// The input queue of an adaptive virtual channel. It holds one packet at a time, so the route and
// the header are stored once, and not with each flit.
module <{ style.prefix }>_atomic_queue #(
  parameter WIDTH = 2,
  parameter HEADER = 1,  // the top bit marks a tail flit, and the rest of these are constant in a packet
  parameter ROUTES = 1
) (
  input  wire              clk_i,
  input  wire              <{ style.reset }>,
  input  wire              valid_i,
  output wire              ready_o,
  input  wire [ROUTES-1:0] route_i,
  input  wire [WIDTH-1:0]  flit_i,
  output reg  [ROUTES-1:0] request_o,       // the route of flit_o, or zero while empty
  output wire [ROUTES-1:0] next_request_o,  // request_o in the next cycle
  output wire [ROUTES-1:0] early_route_o,   // that of a flit that is here or enters, whatever take_i
  input  wire              take_i,          // flit_o leaves, if there is one
  output wire [WIDTH-1:0]  flit_o
);

  localparam BODY = WIDTH - HEADER;

  wire admitted, has_room, has_flit, next_has_flit;

  assign early_route_o = request_o | (route_i & {ROUTES{valid_i & ready_o}});
  assign next_request_o = early_route_o & {ROUTES{next_has_flit}};

  always @(<{ style.edge }>) begin
    if (<{ style.in_reset }>) request_o <= {ROUTES{1'b0}};
    else request_o <= next_has_flit ? early_route_o : {ROUTES{1'b0}};
  end

  generate
    if (HEADER > 1) begin : header
      reg [HEADER-2:0] fields_q;

      assign flit_o[WIDTH-2:BODY] = fields_q;

      always @(posedge clk_i) if (!has_flit) fields_q <= flit_i[WIDTH-2:BODY];
    end else begin : no_header
      wire unused = has_flit;
    end
  endgenerate

  <{ style.prefix }>_atomic_gate gate (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(valid_i), .ready_o(ready_o), .last_i(flit_i[WIDTH-1]),
    .valid_o(admitted), .ready_i(has_room), .drained_i(take_i & flit_o[WIDTH-1])
  );

  <{ style.prefix }>_queue #(.WIDTH(BODY + 1), .HEADER(1), .ROUTES(1)) bodies (
    .clk_i(clk_i), .<{ style.reset }>(<{ style.reset }>),
    .valid_i(admitted), .ready_o(has_room), .route_i(1'b1),
    .flit_i({flit_i[WIDTH-1], flit_i[BODY-1:0]}),
    .request_o(has_flit), .next_request_o(next_has_flit), .take_i(take_i),
    .flit_o({flit_o[WIDTH-1], flit_o[BODY-1:0]})
  );

endmodule
